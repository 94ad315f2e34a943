from memory.search.models import Article

PAGES = {"search": ("view",), "recall": ("view",)}
API_PURPOSES = {"search_conversations_by_body": "view", "try_recall_by_body": "view"}


def furnish(elder, daughter):
    Article.objects.create(language=elder.language, title="粮票", text="从前买米要用粮票。")
    return {}
