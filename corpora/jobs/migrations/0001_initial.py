import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("projects", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Heartbeat",
            fields=[
                ("service", models.CharField(max_length=20, primary_key=True, serialize=False)),
                ("seen", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Job",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("work_id", models.BigIntegerField(null=True)),
                ("key", models.CharField(max_length=100)),
                ("kind", models.CharField(max_length=30)),
                ("arguments", models.JSONField()),
                ("subject", models.TextField()),
                ("inputs", models.CharField(max_length=64)),
                ("runs", models.PositiveIntegerField(default=0)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("queued", "Queued"),
                            ("running", "Running"),
                            ("waiting", "Waiting"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                            ("cancelled", "Cancelled"),
                        ],
                        db_index=True,
                        max_length=10,
                    ),
                ),
                ("progress", models.FloatField(default=0)),
                ("reason", models.JSONField(null=True)),
                ("attempts", models.PositiveIntegerField(default=0)),
                ("lease", models.UUIDField(null=True)),
                ("lease_ends", models.DateTimeField(null=True)),
                ("queued", models.DateTimeField()),
                ("started", models.DateTimeField(null=True)),
                ("finished", models.DateTimeField(null=True)),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="jobs",
                        to="projects.project",
                    ),
                ),
            ],
            options={
                "ordering": ("id",),
                "constraints": [
                    models.UniqueConstraint(fields=("work_id", "key"), name="one_job_a_step")
                ],
            },
        ),
        migrations.CreateModel(
            name="TrainedModel",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("layer", models.CharField(max_length=10)),
                ("scope", models.CharField(max_length=10)),
                ("number", models.PositiveIntegerField()),
                ("method", models.CharField(max_length=20)),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("content", models.BinaryField()),
                ("about", models.JSONField()),
                ("material", models.CharField(max_length=64)),
                ("active", models.BooleanField(default=False)),
                ("checked", models.PositiveIntegerField()),
                ("score", models.FloatField(null=True)),
                ("rival_score", models.FloatField(null=True)),
                (
                    "verdict",
                    models.CharField(
                        choices=[
                            ("first", "The first model"),
                            ("better", "Better"),
                            ("no better", "Not clearly better"),
                            ("too few", "Too few checked sentences to tell"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="trained_models",
                        to="projects.project",
                    ),
                ),
            ],
            options={
                "ordering": ("-id",),
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("active", True)),
                        fields=("project", "layer", "scope"),
                        name="one_active_model",
                    )
                ],
            },
        ),
    ]
