"""A researcher in LangGraph. `langgraph dev` serves it over A2A, at /a2a/ASSISTANT_ID."""

from langchain_core.messages import SystemMessage
from langchain_openai import ChatOpenAI
from langgraph.graph import START, MessagesState, StateGraph


async def research(state: MessagesState):
    # The server puts an A2A message's metadata here. With the step's own token, the call is charged to the run.
    grant = state["messages"][-1].additional_kwargs["a2a"]["metadata"]["urn:signalbox:a2a:v1"]
    # `model` is the key of a route in Signalbox.
    model = ChatOpenAI(model="writing", base_url=grant["gatewayUrl"], api_key=grant["token"], max_retries=0)
    brief = SystemMessage("You are the researcher. List the facts about the subject.")
    return {"messages": [await model.ainvoke([brief, *state["messages"]])]}


graph = StateGraph(MessagesState).add_node(research).add_edge(START, "research").compile()
