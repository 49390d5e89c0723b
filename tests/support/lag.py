"""For `--lag`: servers answer late and out of order, as on a busy machine, which brings out races."""

import asyncio
import random

import pytest
import uvicorn


class Lag:
    @pytest.fixture(autouse=True)
    def lagging_servers(self, monkeypatch):
        configure = uvicorn.Config.__init__
        monkeypatch.setattr(
            uvicorn.Config,
            "__init__",
            lambda config, app, **options: configure(config, _lagging(app), **options),
        )


def _lagging(app):
    chance = random.Random()

    async def pause():
        await asyncio.sleep(chance.choice([0, 0, 0, 0, 0, 0.15, 0.15, 0.7]) * chance.random())

    async def serve(scope, receive, send):
        async def send_late(message):
            if message["type"] == "http.response.start" or message.get("more_body"):
                await pause()
            await send(message)

        if scope["type"] != "http" or not scope["path"].startswith("/api"):
            return await app(scope, receive, send)
        await pause()
        return await app(scope, receive, send_late)

    return serve
