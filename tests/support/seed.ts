import fc from "fast-check";

// Every run tries the same cases, unless SEED asks for others. A failing property prints its seed.
fc.configureGlobal({ seed: Number(process.env.SEED ?? 1) });
