import { ImageMinus, ImagePlus, Trash2 } from "lucide-preact";
import { useState } from "preact/hooks";
import { pixelOf } from "../../../content/grid-picture";
import { attempt } from "../../../ui/toasts";
import { AddName, AssetName, colourOf, propertiesOf } from "./controls";
import type { Fact } from "../../../core/types";
import { assetsOf, pictureOf, quote, unquote, valueOf, type Facts } from "./facts";

const PICTURE_PIXELS = 24;

const NAMES_ASSETS = /^(asset|glyph|colour|picture|has_property|at_most|at_least|compatible|preference)$/;

async function shrink(file: File): Promise<string> {
  const image = await createImageBitmap(file).catch(() => {
    throw new Error(`${file.name} is not a picture that this browser can read.`);
  });
  const canvas = Object.assign(document.createElement("canvas"), { width: PICTURE_PIXELS, height: PICTURE_PIXELS });
  canvas.getContext("2d")?.drawImage(image, 0, 0, PICTURE_PIXELS, PICTURE_PIXELS);
  return canvas.toDataURL();
}

function toHex(colour: string): string {
  const bytes = new Uint8Array(Uint32Array.of(pixelOf(colour)).buffer, 0, 3);
  return `#${[...bytes].map((byte) => byte.toString(16).padStart(2, "0")).join("")}`;
}

function namesAsset([name, first, second, ...rest]: Fact, asset: string): boolean {
  if (name === "requires") return second === asset;
  return NAMES_ASSETS.test(name) && (first === asset || (rest.length > 0 && second === asset));
}

function PictureButton({ facts, asset }: { facts: Facts; asset: string }) {
  const choose = (file?: File) =>
    file && attempt(shrink(file).then((link) => facts.set(["picture", asset], quote(link))));
  return pictureOf(facts, asset) ? (
    <button
      class="icon"
      title="Remove the picture"
      aria-label={`Remove the picture of ${asset}`}
      onClick={() => facts.set(["picture", asset])}
    >
      <ImageMinus />
    </button>
  ) : (
    <label class="button icon" title="Choose a small picture">
      <ImagePlus />
      <input
        class="unseen"
        type="file"
        accept="image/*"
        aria-label={`Picture of ${asset}`}
        onChange={(event) => choose(event.currentTarget.files?.[0])}
      />
    </label>
  );
}

function AssetRow({ facts, asset, properties }: { facts: Facts; asset: string; properties: string[] }) {
  const held = facts.of("has_property", 2).flatMap(([owner, property]) => (owner === asset ? [property] : []));
  return (
    <tr>
      <th scope="row">
        <AssetName facts={facts} asset={asset} />
      </th>
      <td>
        <span class="asset-look">
          <input
            type="color"
            aria-label={`Colour of ${asset}`}
            value={toHex(colourOf(facts, asset))}
            onChange={(event) => facts.set(["colour", asset], quote(event.currentTarget.value))}
          />
          <input
            class="glyph"
            aria-label={`Character of ${asset}`}
            value={unquote(valueOf(facts, "glyph", asset))}
            onInput={(event) => facts.set(["glyph", asset], ...[...event.currentTarget.value].slice(-1).map(quote))}
          />
          <PictureButton facts={facts} asset={asset} />
        </span>
      </td>
      {properties.map((property) => (
        <td key={property}>
          <input
            type="checkbox"
            aria-label={`${asset} is ${property}`}
            checked={held.includes(property)}
            onChange={(event) =>
              event.currentTarget.checked
                ? facts.change(() => false, ["has_property", asset, property])
                : facts.set(["has_property", asset, property])
            }
          />
        </td>
      ))}
      <td>
        <button
          class="icon"
          title="Remove"
          aria-label={`Remove ${asset}`}
          onClick={() => facts.change((fact) => namesAsset(fact, asset))}
        >
          <Trash2 />
        </button>
      </td>
    </tr>
  );
}

export function AssetsForm({ facts }: { facts: Facts }) {
  const [added, setAdded] = useState<string[]>([]);
  const assets = assetsOf(facts);
  const properties = [...new Set([...propertiesOf(facts), ...added])];
  return (
    <>
      <p class="muted">
        Each tile holds one asset. The player moves through what is passable, stands on ground, and keeps off what is
        dangerous. A new asset appears once it has neighbours.
      </p>
      <table class="rule-table">
        <thead>
          <tr>
            <th>Asset</th>
            <th>Look</th>
            {properties.map((property) => (
              <th key={property}>{property}</th>
            ))}
            <td />
          </tr>
        </thead>
        <tbody>
          {assets.map((asset) => (
            <AssetRow key={asset} facts={facts} asset={asset} properties={properties} />
          ))}
        </tbody>
      </table>
      <div class="row">
        <AddName
          what="asset"
          facts={facts}
          taken={assets}
          onAdd={(name) => facts.change(() => false, ["asset", name])}
        />
        <AddName what="property" facts={facts} taken={properties} onAdd={(name) => setAdded([...added, name])} />
      </div>
    </>
  );
}
