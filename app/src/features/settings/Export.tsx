import { request } from "../../api/client";
import { toast } from "../../shell/toasts";
import { Form } from "./Form";

async function download(): Promise<string> {
  const response = await request("export");
  const link = document.createElement("a");
  link.href = URL.createObjectURL(await response.blob());
  link.download = `deskhand-${new Date().toISOString().slice(0, 10)}.zip`;
  link.click();
  setTimeout(URL.revokeObjectURL, 60_000, link.href);
  const leftOut = decodeURIComponent(response.headers.get("deskhand-warnings") ?? "");
  if (leftOut) toast(`${leftOut} See manifest.json in the archive.`, { tone: "error" });
  return `Saved as ${link.download}.`;
}

export function Export() {
  return (
    <>
      <h2 class="section-title">Export</h2>
      <Form submit="Download the desk" onSubmit={download}>
        <p class="faint">
          One ZIP file with your drafts as Markdown, their images, your tasks and the whole history. It holds
          no keys.
        </p>
      </Form>
    </>
  );
}
