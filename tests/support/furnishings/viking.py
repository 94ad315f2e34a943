PAGES = {"viking": ("view",)}


def furnish(elder, daughter):
    return {}
