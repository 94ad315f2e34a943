from axe_playwright_python.sync_playwright import Axe

AXE = Axe()


def serious_findings(page):
    violations = AXE.run(page).response["violations"]
    return [
        (page.url, found["id"], [node["html"][:100] for node in found["nodes"]])
        for found in violations
        if found["impact"] in ("serious", "critical")
    ]
