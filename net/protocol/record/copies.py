originals = __import__("operator").attrgetter("originals")  # ALIAS
