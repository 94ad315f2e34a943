// A test message is under way, and its result is shown on this page.
setTimeout(() => location.reload(), 1500);
