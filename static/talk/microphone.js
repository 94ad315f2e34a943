const PROBLEMS = {
  NotAllowedError: "microphone_refused",
  SecurityError: "microphone_refused",
  NotFoundError: "microphone_missing",
};

/** The key of the words that explain an error from `openMicrophone`. */
export function microphoneProblem(error) {
  return window.isSecureContext ? (PROBLEMS[error.name] ?? "microphone_failed") : "insecure";
}

/** Hands `onFrame` Int16Arrays at 16 kHz. Resolves to {cancelsEcho, close}. */
export async function openMicrophone(context, onFrame, onLost) {
  for (const file of ["resampler.js", "capture.js"]) await context.audioWorklet.addModule(new URL(file, import.meta.url));
  const capture = new AudioWorkletNode(context, "capture", { channelCount: 1, channelCountMode: "explicit" });
  capture.port.onmessage = ({ data }) => onFrame(data);
  const release = () => {
    capture.port.onmessage = null;
    capture.port.postMessage("close");
    capture.disconnect();
  };
  let stream;
  try {
    stream = await navigator.mediaDevices.getUserMedia({
      audio: { channelCount: 1, echoCancellation: true, noiseSuppression: true, autoGainControl: true },
    });
  } catch (error) {
    release();
    throw error;
  }
  const source = context.createMediaStreamSource(stream);
  // It puts out silence, but Safari runs only what leads to the speaker.
  source.connect(capture).connect(context.destination);
  const [track] = stream.getAudioTracks();
  track.onended = onLost;
  // Opening the microphone can suspend the context on iOS.
  context.resume();
  return {
    // Asking for it is only a wish, and "remote-only" would not cover what this page plays.
    cancelsEcho: [true, "all"].includes(track.getSettings().echoCancellation),
    close() {
      source.disconnect();
      release();
      track.stop();
    },
  };
}
