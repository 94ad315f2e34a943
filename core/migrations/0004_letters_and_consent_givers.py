from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("core", "0003_wards_presence_visits"),
    ]

    operations = [
        migrations.AddField(
            model_name="consent",
            name="given_by",
            field=models.CharField(blank=True, max_length=60),
        ),
        migrations.AddField(
            model_name="consent",
            name="on_her_page",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="consent",
            name="withdrawn_on_her_page",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="user",
            name="language",
            field=models.CharField(blank=True, max_length=10),
        ),
        migrations.AddField(
            model_name="user",
            name="wants_weekly_letter",
            field=models.BooleanField(default=True),
        ),
    ]
