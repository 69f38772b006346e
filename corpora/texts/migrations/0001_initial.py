import django.core.validators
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
            name="Document",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("version", models.PositiveIntegerField(default=1)),
                ("language", models.CharField(max_length=3, verbose_name="language")),
                (
                    "original",
                    models.BooleanField(default=False, verbose_name="this is the original"),
                ),
                (
                    "translator",
                    corpora.projects.fields.LineField(
                        blank=True, max_length=200, verbose_name="translator"
                    ),
                ),
                (
                    "year",
                    models.SmallIntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(-3000),
                            django.core.validators.MaxValueValidator(3000),
                        ],
                        verbose_name="year",
                    ),
                ),
                (
                    "edition",
                    corpora.projects.fields.LineField(
                        blank=True, max_length=300, verbose_name="edition"
                    ),
                ),
                (
                    "source",
                    corpora.projects.fields.LineField(
                        blank=True, max_length=500, verbose_name="source"
                    ),
                ),
                (
                    "licence",
                    corpora.projects.fields.LineField(
                        blank=True, max_length=300, verbose_name="licence"
                    ),
                ),
                ("ready", models.BooleanField(default=False)),
                ("length", models.PositiveIntegerField(default=0)),
                ("word_count", models.PositiveIntegerField(default=0)),
                ("next_word_id", models.PositiveIntegerField(default=1)),
                ("revision", models.PositiveBigIntegerField(default=0)),
                ("given_is_checked", models.BooleanField(default=False)),
            ],
            options={
                "ordering": ("-original", "id"),
            },
        ),
        migrations.CreateModel(
            name="Sentence",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("version", models.PositiveIntegerField(default=1)),
                ("position", models.PositiveIntegerField()),
                ("text", models.TextField()),
                ("packed_words", models.JSONField()),
                ("packed_marks", models.JSONField(default=list)),
                ("starts_paragraph", models.BooleanField(default=False)),
                ("starts_chapter", models.BooleanField(default=False)),
                ("aside", models.CharField(blank=True, max_length=20)),
                ("given", models.JSONField(null=True)),
                ("revision", models.PositiveBigIntegerField(default=0)),
                (
                    "document",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="sentences",
                        to="texts.document",
                    ),
                ),
            ],
            options={
                "ordering": ("document_id", "position"),
            },
        ),
        migrations.CreateModel(
            name="Output",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("layer", models.CharField(max_length=10)),
                ("model", models.CharField(max_length=100)),
                ("values", models.JSONField()),
                ("least_confidence", models.FloatField()),
                (
                    "other_document",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="texts.document",
                    ),
                ),
                (
                    "sentence",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="outputs",
                        to="texts.sentence",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="SourceFile",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", corpora.projects.fields.LineField(max_length=255)),
                ("content", models.BinaryField()),
                (
                    "document",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="files",
                        to="texts.document",
                    ),
                ),
            ],
            options={
                "ordering": ("id",),
            },
        ),
        migrations.CreateModel(
            name="Work",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("version", models.PositiveIntegerField(default=1)),
                ("title", corpora.projects.fields.LineField(max_length=300, verbose_name="title")),
                (
                    "author",
                    corpora.projects.fields.LineField(
                        blank=True, max_length=200, verbose_name="author"
                    ),
                ),
                (
                    "year",
                    models.SmallIntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(-3000),
                            django.core.validators.MaxValueValidator(3000),
                        ],
                        verbose_name="year",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="works",
                        to="projects.project",
                    ),
                ),
            ],
            options={
                "ordering": ("title", "id"),
            },
        ),
        migrations.AddField(
            model_name="document",
            name="work",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="documents",
                to="texts.work",
            ),
        ),
        migrations.AddIndex(
            model_name="sentence",
            index=models.Index(
                condition=models.Q(("starts_chapter", True)),
                fields=["document", "position"],
                name="chapters",
            ),
        ),
        migrations.AddConstraint(
            model_name="sentence",
            constraint=models.UniqueConstraint(
                fields=("document", "position"), name="one_sentence_a_position"
            ),
        ),
        migrations.AddConstraint(
            model_name="output",
            constraint=models.UniqueConstraint(
                condition=models.Q(("other_document", None)),
                fields=("sentence", "layer"),
                name="one_output_a_layer",
            ),
        ),
        migrations.AddConstraint(
            model_name="output",
            constraint=models.UniqueConstraint(
                fields=("sentence", "layer", "other_document"), name="one_output_a_pair"
            ),
        ),
        migrations.AddConstraint(
            model_name="document",
            constraint=models.UniqueConstraint(
                condition=models.Q(("original", True)), fields=("work",), name="one_original"
            ),
        ),
    ]
