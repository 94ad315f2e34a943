import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("stories", "0003_declined_proposals"),
    ]

    operations = [
        migrations.AddField(
            model_name="storyrevision",
            name="based_on",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="stories.storyrevision"
            ),
        ),
        migrations.AlterField(
            model_name="storyquestion",
            name="state",
            field=models.CharField(
                choices=[
                    ("PROPOSED", "Not asked yet"),
                    ("ASKED", "Asked"),
                    ("ANSWERED", "Answered"),
                    ("DECLINED", "Declined"),
                ],
                default="PROPOSED",
                max_length=10,
            ),
        ),
    ]
