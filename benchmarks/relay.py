"""The floor: a bot that stores each message, asks the model and sends its answer, with Bethink's client libraries."""

import asyncio
import os

import openai
import psycopg
from telegram import Bot
from telegram.error import RetryAfter
from telegram.request import HTTPXRequest


async def main():
    root = f"{os.environ['TELEGRAM_API_URL']}/bot"
    model = openai.AsyncOpenAI(api_key="unused")
    async with (
        await psycopg.AsyncConnection.connect(os.environ["DATABASE_URL"], autocommit=True) as database,
        Bot(os.environ["TELEGRAM_BOT_TOKEN"], root, request=HTTPXRequest()) as bot,
        asyncio.TaskGroup() as answers,
    ):

        async def answer(update):
            asked = [{"role": "user", "content": update.message.text}]
            chunks = await model.chat.completions.create(model="scripted", messages=asked, stream=True)
            text = "".join([choice.delta.content or "" async for chunk in chunks for choice in chunk.choices])
            while True:
                try:
                    await bot.send_message(update.message.chat_id, text)
                    break
                except RetryAfter:
                    await asyncio.sleep(1)
            await database.execute("DELETE FROM relay_inbox WHERE id = %s", [update.update_id])

        await database.execute("CREATE TABLE IF NOT EXISTS relay_inbox (id bigint PRIMARY KEY, text text)")
        offset = None
        while True:
            for update in await bot.get_updates(offset, timeout=30):
                await database.execute(
                    "INSERT INTO relay_inbox VALUES (%s, %s)", [update.update_id, update.message.text]
                )
                offset = update.update_id + 1
                answers.create_task(answer(update))


asyncio.run(main())
