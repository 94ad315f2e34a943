import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("core", "0002_turn_text_is_immutable"),
    ]

    operations = [
        migrations.AddField(
            model_name="job",
            name="transient",
            field=models.BooleanField(default=False),
        ),
        migrations.AlterField(
            model_name="job",
            name="elder",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.CASCADE, related_name="jobs", to="core.elder"
            ),
        ),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(condition=models.Q(("state", "dead")), fields=["created_at"], name="dead_jobs"),
        ),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(fields=["created_at"], name="jobs_by_age"),
        ),
    ]
