"""Plays a game from photos of the table: python play_from_photos.py URL FOLDER NAME NAME..."""

import sys
from pathlib import Path

import requests
from click import Choice, confirm, prompt

url, folder, *names = sys.argv[1:]
session = requests.Session()
session.trust_env = False  # The service is not behind this computer's proxy.


def send(method, path, **body):
    reply = session.request(method, url + path, timeout=120, **body)
    return reply.json() if reply.ok else sys.exit(reply.json()["detail"])


game = send("POST", "/games", json={"players": [{"name": name} for name in names]})
path, photos = f"/games/{game['id']}", iter(sorted(Path(folder).glob("*.jpg")))
while game["phase"] == "playing":
    photo = next(photos, None) or sys.exit("There are no more photos.")
    form = {"grabber": prompt(f"{photo.name}: who grabbed", type=Choice(names)), "seats": names}
    form["round"] = game["round"]  # So that a repeated request cannot score the next round too.
    game = send("POST", f"{path}/rounds", data=form, files={"table": photo.read_bytes()})
    while game["open_round"] and game["open_round"]["questions"]:  # The reply was 202.
        question = game["open_round"]["questions"][0]
        text, player = f"{url}{question['picture']}\n{question['text']}", names.index(question["player"])
        if question["pair"]:
            ruling = prompt(text, type=Choice(["match", "odd", "single"]))
            game = send("PUT", f"{path}/round/pairs/{question['pair']}", json={"ruling": ruling})
        elif confirm(text, default=None):
            game = send("POST", f"{path}/round/players/{player}/confirm")
        else:
            count = {kind: prompt(f"{names[player]}'s {kind} pairs", type=int) for kind in ("correct", "odd")}
            game = send("PUT", f"{path}/round/players/{player}/count", json=count)
    print(game["rounds"][-1]["sentence"])
while not game["winner"]:
    first = prompt("Decider! Who laid a matching pair first", type=Choice(game["decider"]["players"]))
    game = send("POST", f"{path}/decider", json={"player": first, "match": True})
print(game["winner"], "wins!")
