from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("core", "0003_jobs_about_no_one"),
    ]

    operations = [
        migrations.AddField(
            model_name="chore",
            name="reached",
            field=models.CharField(blank=True, max_length=40),
        ),
        migrations.AddField(
            model_name="chore",
            name="touched_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="organisation",
            name="over_quota_until",
            field=models.DateTimeField(editable=False, null=True),
        ),
    ]
