import { useState } from "preact/hooks";
import { moment } from "../../ui/time";
import type { Outcome } from "../approvals/answering";
import { Manifest } from "./Manifest";

type Visibility = "private" | "public";

/** An entry of a draft's `published`. With no `url`, it is not known whether a post was made. */
export interface Post {
  to: string;
  url?: string;
  visibility?: Visibility | "unknown";
  at?: string;
  changed_since_publishing?: boolean;
}

const VISIBILITIES = { private: "Private", public: "Public" };

interface Props {
  draft: string;
  places: string[];
  posts: Post[];
  isSending: boolean;
  onSending: (isSending: boolean) => void;
  onClose: () => void;
}

/** Where a draft goes and who may read it, and then how that went. */
export function Choices({ draft, places, posts, isSending, onSending, onClose }: Props) {
  const [to, setTo] = useState(posts.find((each) => places.includes(each.to))?.to ?? places[0]);
  const asLastTime = (place?: string): Visibility =>
    posts.some((each) => each.to === place && each.visibility === "public") ? "public" : "private";
  const [visibility, setVisibility] = useState(asLastTime(to));
  const [isUnpublishing, setUnpublishing] = useState(false);
  const [outcome, setOutcome] = useState<Outcome>();
  const post = posts.find((each) => each.to === to);

  if (outcome) return <Sent outcome={outcome} onClose={onClose} />;
  return (
    <>
      <fieldset class="stack" disabled={isSending} hidden={isUnpublishing}>
        <div class="row">
          <select
            aria-label="Publish to"
            value={to}
            onChange={({ currentTarget: { value } }) => {
              setTo(value);
              setVisibility(asLastTime(value));
            }}
          >
            {places.map((place) => (
              <option key={place} value={place}>
                {place}
              </option>
            ))}
          </select>
          <div class="row" role="radiogroup" aria-label="Who may read it">
            {Object.entries(VISIBILITIES).map(([name, title]) => (
              <label key={name} class="row">
                <input
                  type="radio"
                  name="visibility"
                  checked={name === visibility}
                  onChange={() => setVisibility(name as Visibility)}
                />
                {title}
              </label>
            ))}
          </div>
        </div>
        {post?.url && (
          <p class="faint last-sent">
            <a href={post.url} target="_blank" rel="noopener noreferrer">
              Its post
            </a>{" "}
            {post.visibility === "unknown" ? "may be public" : `is ${post.visibility}`}
            {post.at && `, sent ${moment(post.at)}`}.{" "}
            {post.changed_since_publishing && "The draft has changed since."}
            {post.visibility !== "private" && (
              <button type="button" class="plain" onClick={() => setUnpublishing(true)}>
                Unpublish…
              </button>
            )}
          </p>
        )}
      </fieldset>
      <Manifest
        key={[to, visibility, isUnpublishing].join()}
        tool={isUnpublishing ? "unpublish_draft" : "publish_draft"}
        given={{ draft, to, visibility: isUnpublishing ? "private" : visibility }}
        onSending={onSending}
        onSent={setOutcome}
        onCancel={isUnpublishing ? () => setUnpublishing(false) : onClose}
      />
    </>
  );
}

function Sent({ outcome: { summary, url, warnings }, onClose }: { outcome: Outcome; onClose: () => void }) {
  return (
    <>
      <p class="notice sent" role="status">
        {summary}
      </p>
      {warnings?.map((warning) => (
        <p class="notice" key={warning}>
          {warning}
        </p>
      ))}
      <footer>
        <a href={url} target="_blank" rel="noopener noreferrer">
          Open the post
        </a>
        <button type="button" class="primary" ref={takeFocus} onClick={onClose}>
          Done
        </button>
      </footer>
    </>
  );
}

const takeFocus = (button: HTMLElement | null) => button?.focus();
