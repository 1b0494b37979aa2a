// Loaded with --import, it puts a process and its embedded database DAYS_AGO days in the past.
const offsetMs = Number(process.env.DAYS_AGO) * 86_400_000;
const realNow = Date.now;

Date.now = () => realNow() - offsetMs;
globalThis.Date = new Proxy(Date, {
  construct: (Real, values, subclass) =>
    Reflect.construct(Real, values.length > 0 ? values : [Date.now()], subclass),
});
