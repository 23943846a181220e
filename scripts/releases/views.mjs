/** What a user would miss, as of the frozen head: opening the store settles what has come due since. */
export async function viewsOf(bus, at) {
  const director = bus.as("director");
  const { agents } = await bus.listAgents({ all: true, at });
  const mailbox = async ({ name }) =>
    (await director.inbox({ of: name, all: true, limit: 1000, at })).messages.map(
      ({ id, from, body, status }) => `${id} ${from} ${status} ${body}`,
    );
  const sorted = agents.toSorted((left, right) => left.id.localeCompare(right.id));
  return {
    agents: sorted.map(({ id, name, charter, team }) => ({ id, name, charter, team })),
    mail: await Promise.all(sorted.map(mailbox)),
    board: (await director.boardRead({ scope: "repo:shop", key: "plan", history: true, at })).entries.map(
      ({ version, value }) => [version, value],
    ),
  };
}
