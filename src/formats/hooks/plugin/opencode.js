export const Dawnwatch = async ({ client, directory }) => {
  // A session also goes idle when the person interrupts it, or when its provider fails.
  const brokenOff = new Set();
  return {
    event: async ({ event }) => {
      const id = event.properties?.sessionID;
      if (event.type === "session.error") brokenOff.add(id);
      if (event.type !== "session.idle" || brokenOff.delete(id)) return;
      const text = await objection({ session_id: id, cwd: directory, hook_event_name: event.type });
      if (!text) return;
      // With no agent named, the turn would go on as the default one, which may be allowed more.
      const { data } = await client.session.messages({ path: { id }, query: { limit: 1 } });
      const { agent, providerID, modelID } = data?.at(-1)?.info ?? {};
      const model = modelID && { providerID, modelID };
      const parts = [{ type: "text", text }];
      await client.session.promptAsync({ path: { id }, body: { agent, model, parts } });
    },
  };
};
