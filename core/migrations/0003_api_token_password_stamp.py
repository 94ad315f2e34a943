from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("core", "0002_turn_text_is_immutable")]

    operations = [
        migrations.AddField(
            model_name="apitoken",
            name="password_stamp",
            field=models.CharField(default="", max_length=64),
            preserve_default=False,
        ),
    ]
