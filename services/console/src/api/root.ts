/** The address at which the console and the API are served, with a slash at its end. */
export const ROOT = new URL(document.baseURI);

// The server gives it relative to the first page, which would be wrong on the next.
document.querySelector('base')?.setAttribute('href', ROOT.href);
