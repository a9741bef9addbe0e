// Not a module, so that it runs where the rest cannot. Safari got <dialog> in 15.4, with all else that we need.

if (!window.HTMLDialogElement) {
  document.querySelector("main").textContent = "This browser is too old for Treeferee. Update it, or on an iPhone or iPad update to iOS 15.4 or later.";
}
