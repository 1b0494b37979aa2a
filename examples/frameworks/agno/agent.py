"""An editor in Agno. AgentOS serves it over A2A, at /a2a/agents/editor."""

import os

from agno.agent import Agent
from agno.models.openai.like import OpenAILike
from agno.os import AgentOS

editor = Agent(
    id="editor",
    name="Editor",
    description="Shortens a draft and corrects its language.",
    instructions="You are the editor. Shorten the draft.",
    # `id` is the key of a route in Signalbox. Agno keeps a message's metadata from the agent, so it has a key.
    model=OpenAILike(
        id="writing",
        base_url=f"{os.environ['SIGNALBOX_URL']}/v1",
        api_key=os.environ["SIGNALBOX_MODEL_KEY"],
        max_retries=0,
    ),
    telemetry=False,
)

agent_os = AgentOS(agents=[editor], a2a_interface=True, telemetry=False)
app = agent_os.get_app()

if __name__ == "__main__":
    agent_os.serve(app=app, host="127.0.0.1", port=int(os.environ["PORT"]))
