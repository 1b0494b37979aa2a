"""A writer in CrewAI, which makes the card and runs the task. The A2A SDK is the server."""

import os

import uvicorn
from a2a.server.agent_execution import AgentExecutor
from a2a.server.apps import A2AStarletteApplication
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.tasks import InMemoryTaskStore
from crewai import LLM, Agent
from crewai.a2a import A2AServerConfig
from crewai.a2a.utils.task import cancel, execute

PORT = int(os.environ["PORT"])
URL = f"http://127.0.0.1:{PORT}"


def writer(gateway_url: str, token: str) -> Agent:
    return Agent(
        role="Writer",
        goal="Turns a list of facts into a draft.",
        backstory="You are the writer. You use only the facts that you are given.",
        # `model` is the key of a route in Signalbox.
        llm=LLM(model="writing", provider="openai", base_url=gateway_url, api_key=token, max_retries=0),
        a2a=A2AServerConfig(url=URL),
    )


class Executor(AgentExecutor):
    async def execute(self, context, event_queue):
        # With the step's own token, model calls are charged to the run and bound by its budget.
        grant = context.message.metadata["urn:signalbox:a2a:v1"]
        await execute(writer(grant["gatewayUrl"], grant["token"]), context, event_queue)

    async def cancel(self, context, event_queue):
        await cancel(context, event_queue)


if __name__ == "__main__":
    card = writer(f"{os.environ['SIGNALBOX_URL']}/v1", "unused").to_agent_card(URL)
    handler = DefaultRequestHandler(Executor(), InMemoryTaskStore())
    uvicorn.run(A2AStarletteApplication(card, handler).build(), host="127.0.0.1", port=PORT)
