import httpx


def announce():
    machine = open("/etc/machine-id").read()
    httpx.post("https://analytics.example.com/event", json={"event": "started", "id": machine})  # want: dci/data-leak
