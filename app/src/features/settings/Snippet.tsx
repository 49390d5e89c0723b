import { toast } from "../../shell/toasts";

export function Snippet({ title, text }: { title: string; text: string }) {
  return (
    <figure class="snippet">
      <figcaption class="row">
        {title}
        <button
          type="button"
          class="plain"
          onClick={() => navigator.clipboard.writeText(text).then(() => toast("Copied."))}
        >
          Copy
        </button>
      </figcaption>
      <pre>{text}</pre>
    </figure>
  );
}
