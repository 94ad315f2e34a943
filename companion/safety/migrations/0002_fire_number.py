from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("safety", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="crisisnumbers",
            name="fire",
            field=models.CharField(blank=True, max_length=20, verbose_name="fire brigade"),
        ),
    ]
