import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("opsconfig", "0002_history_is_append_only"),
    ]

    operations = [
        migrations.AlterField(
            model_name="change",
            name="bundle",
            field=models.ForeignKey(
                editable=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="opsconfig.agentbundle",
                verbose_name="agent bundle",
            ),
        ),
        migrations.AlterField(
            model_name="change",
            name="release",
            field=models.ForeignKey(
                editable=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="opsconfig.release",
                verbose_name="release",
            ),
        ),
        migrations.AlterField(
            model_name="change",
            name="subject",
            field=models.TextField(blank=True, editable=False, verbose_name="concerning"),
        ),
    ]
