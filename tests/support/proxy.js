// A daemon behind the documented nginx configuration, on loopback, with TLS and at /rangefinder/.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { freePort, untilListening } from "./ports.js";
import { folderOf, launch, ROOT } from "./program.js";
import { Server } from "./server.js";

/** Both end with the test. */
export async function startBehindProxy(test, host, options) {
  const [port, inner, folder] = [await freePort(), await freePort(), folderOf()];
  const site = `https://${host}:${port}`;
  const server = await new Server({ ...options, port: inner, words: ["--public-url", `${site}/rangefinder`] }).start();
  test.after(() => server.stop());
  const key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-keyout", "key.pem"];
  const subject = ["-subj", `/CN=${host}`, "-addext", `subjectAltName=DNS:${host}`];
  execFileSync("openssl", ["req", "-x509", ...key, ...subject, "-out", "certificate.pem"], {
    cwd: folder,
    stdio: "pipe",
  });
  const documented = readFileSync(join(ROOT, "packaging/nginx.conf"), "utf8")
    .replace("listen 443", `listen 127.0.0.1:${port}`)
    .replace(":7411", `:${inner}`)
    .replaceAll("/etc/ssl/rangefinder", folder);
  const scratch = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
    .map((kind) => `${kind}_temp_path ${folder}/${kind};`)
    .join("");
  writeFileSync(
    join(folder, "nginx.conf"),
    `daemon off; master_process off; pid ${folder}/pid; events {} http { access_log off; ${scratch}\n${documented} }`,
  );
  const nginx = launch(["-e", "stderr", "-c", join(folder, "nginx.conf")], { program: "/usr/sbin/nginx" });
  test.after(() => nginx.child.kill());
  await untilListening(port);
  return { server, site, port, certificate: readFileSync(join(folder, "certificate.pem")) };
}
