from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("stories", "0002_states_and_polish"),
    ]

    operations = [
        migrations.AlterField(
            model_name="storyrevision",
            name="status",
            field=models.CharField(
                choices=[
                    ("draft", "Draft"),
                    ("proposed", "New material to review"),
                    ("confirmed", "Confirmed"),
                    ("rejected", "Rejected"),
                    ("declined", "Not added"),
                ],
                default="draft",
                max_length=10,
            ),
        ),
    ]
