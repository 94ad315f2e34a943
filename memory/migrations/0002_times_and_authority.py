from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("memory", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="memory",
            name="authority",
            field=models.PositiveSmallIntegerField(
                choices=[(1, "Observed"), (2, "Said by someone else"), (3, "In their own words")], default=3
            ),
        ),
        migrations.AddField(
            model_name="memory",
            name="happened_from",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="memory",
            name="happened_until",
            field=models.DateTimeField(null=True),
        ),
        migrations.AlterField(
            model_name="memory",
            name="status",
            field=models.CharField(
                choices=[
                    ("active", "Active"),
                    ("review", "Needs checking"),
                    ("superseded", "Superseded"),
                    ("expired", "Expired"),
                    ("deleted", "Deleted"),
                ],
                default="active",
                max_length=20,
            ),
        ),
    ]
