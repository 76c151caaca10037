/**
 * Plain-http pages have no clipboard API, but may still copy a selection.
 * @param {HTMLInputElement | HTMLTextAreaElement} field
 */
export async function copyFrom(field) {
  field.select();
  const isCopied = await navigator.clipboard?.writeText(field.value).then(
    () => true,
    () => false,
  );
  return isCopied || document.execCommand("copy");
}
