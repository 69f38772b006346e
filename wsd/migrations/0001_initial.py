import django.db.models.deletion
from django.db import migrations, models

import corpora.projects.fields


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("texts", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="OwnInventory",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", corpora.projects.fields.LineField(max_length=200)),
                ("licence", corpora.projects.fields.LineField(max_length=200)),
                (
                    "work",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="inventories",
                        to="texts.work",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="OwnConcept",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", corpora.projects.fields.LineField(max_length=100)),
                ("gloss", corpora.projects.fields.LineField(max_length=1000)),
                (
                    "inventory",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="concepts",
                        to="wsd.owninventory",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="OwnSense",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("language", models.CharField(max_length=3)),
                ("lemma", corpora.projects.fields.LineField(max_length=200)),
                ("weight", models.FloatField()),
                (
                    "concept",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="senses",
                        to="wsd.ownconcept",
                    ),
                ),
            ],
            options={
                "ordering": ("id",),
            },
        ),
    ]
