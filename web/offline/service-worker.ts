// Keeps the site for use offline. A release's own files never change, so they come from the cache. The page comes from
// the network whenever that answers, which is how a new release is picked up.

const worker = self as unknown as ServiceWorkerGlobalScope;
const site: string = worker.registration.scope;
// The build writes these in.
const release: string = "@RELEASE@";
const files: string[] = "@FILES@".split(" ");
/** How long a page that is kept waits for the network. */
const PATIENCE_MS = 3000;

async function install(): Promise<void> {
  const cache = await caches.open(site + release);
  const page = new Request(site, { cache: "no-cache" });
  await cache.addAll([page, "icon.svg", ...files.map((file) => `${release}/${file}`)]);
  await worker.skipWaiting();
}

async function activate(): Promise<void> {
  // A tab that is still open may need the release before this one.
  const releases = (await caches.keys()).filter((name) => name.startsWith(`${site}app-`) && name !== site + release);
  await Promise.all(releases.slice(0, -1).map((name) => caches.delete(name)));
  await worker.clients.claim();
}

async function respond(request: Request): Promise<Response> {
  const path = request.url.slice(site.length).split(/[?#]/)[0] ?? "";
  if (path.startsWith("app-")) {
    return (await caches.match(request)) ?? fetch(request);
  }
  const kept = await caches.match(path === "index.html" ? site : site + path, { cacheName: site + release });
  if (!kept) {
    return fetch(request);
  }
  const fresh = fetch(request, { cache: "no-cache" }).catch(() => kept);
  return Promise.race([fresh, new Promise<Response>((resolve) => setTimeout(resolve, PATIENCE_MS, kept))]);
}

worker.addEventListener("install", (event) => event.waitUntil(install()));
worker.addEventListener("activate", (event) => event.waitUntil(activate()));
worker.addEventListener("fetch", (event) => {
  if (event.request.method === "GET" && event.request.url.startsWith(site)) {
    event.respondWith(respond(event.request));
  }
});
