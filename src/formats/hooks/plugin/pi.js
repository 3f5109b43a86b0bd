export default (pi) =>
  pi.on("agent_before_settle", async (event, { cwd, sessionManager }) => {
    const transcript_path = sessionManager.getSessionFile();
    if (!transcript_path || event.outcome !== "completed") return;
    const content = await objection({ session_id: sessionManager.getSessionId(), transcript_path, cwd });
    if (!content) return;
    const entry = { type: "custom_message", customType: "dawnwatch", content, display: true };
    return { continue: true, entries: [...event.entries, entry] };
  });
