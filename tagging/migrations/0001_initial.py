import django.db.models.deletion
from django.db import migrations, models

import corpora.projects.fields


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("projects", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="TagSet",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("version", models.PositiveIntegerField(default=1)),
                ("language", models.CharField(max_length=3)),
                ("name", corpora.projects.fields.LineField(max_length=200, verbose_name="name")),
                (
                    "keeps_tokens",
                    models.BooleanField(
                        default=False,
                        verbose_name="keep tokens whole, instead of splitting their clitics",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="tag_sets",
                        to="projects.project",
                    ),
                ),
            ],
            options={
                "ordering": ("id",),
            },
        ),
        migrations.CreateModel(
            name="Tag",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("version", models.PositiveIntegerField(default=1)),
                ("code", corpora.projects.fields.LineField(max_length=50, verbose_name="code")),
                (
                    "name",
                    corpora.projects.fields.LineField(
                        blank=True, max_length=200, verbose_name="name"
                    ),
                ),
                (
                    "description",
                    corpora.projects.fields.LineField(
                        blank=True, max_length=1000, verbose_name="description"
                    ),
                ),
                (
                    "upos",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("NOUN", "NOUN"),
                            ("PROPN", "PROPN"),
                            ("VERB", "VERB"),
                            ("AUX", "AUX"),
                            ("ADJ", "ADJ"),
                            ("ADV", "ADV"),
                            ("PRON", "PRON"),
                            ("DET", "DET"),
                            ("ADP", "ADP"),
                            ("CCONJ", "CCONJ"),
                            ("SCONJ", "SCONJ"),
                            ("PART", "PART"),
                            ("NUM", "NUM"),
                            ("INTJ", "INTJ"),
                            ("PUNCT", "PUNCT"),
                            ("SYM", "SYM"),
                            ("X", "X"),
                        ],
                        max_length=5,
                        verbose_name="universal tag",
                    ),
                ),
                (
                    "merged_into",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="tagging.tag",
                        verbose_name="merged into",
                    ),
                ),
                (
                    "tag_set",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="tags",
                        to="tagging.tagset",
                    ),
                ),
            ],
            options={
                "ordering": ("id",),
            },
        ),
        migrations.CreateModel(
            name="TrainingFile",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("language", models.CharField(max_length=3)),
                ("layer", models.CharField(max_length=10)),
                ("name", corpora.projects.fields.LineField(max_length=255)),
                ("content", models.BinaryField()),
                ("column", models.CharField(max_length=4)),
                ("tag_ids", models.JSONField()),
                ("sentences", models.PositiveIntegerField()),
                ("words", models.PositiveIntegerField()),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="training_files",
                        to="projects.project",
                    ),
                ),
            ],
            options={
                "ordering": ("id",),
            },
        ),
        migrations.AddConstraint(
            model_name="tagset",
            constraint=models.UniqueConstraint(fields=("project", "language"), name="one_tag_set"),
        ),
    ]
