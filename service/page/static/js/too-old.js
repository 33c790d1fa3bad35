// main.js removes this message. If it is still there, this browser could not run the page's scripts.

window.addEventListener("load", function () {
  var message = document.getElementById("too-old");
  if (message) message.removeAttribute("hidden");
});
