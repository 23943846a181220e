// Nothing outside a scratch folder is touched.
const { show } = await import(process.argv.includes("--dashboard") ? "./demo/team.mjs" : "./demo/handoff.mjs");
await show();
