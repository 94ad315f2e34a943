const PROBLEMS = {
  NotAllowedError: "microphone_refused",
  SecurityError: "microphone_refused",
  NotFoundError: "microphone_missing",
};

/** The key of the words that explain an error from `openMicrophone`. */
export function microphoneProblem(error) {
  return window.isSecureContext ? (PROBLEMS[error.name] ?? "microphone_failed") : "insecure";
}

/** Hands `onFrame` Int16Arrays at 16 kHz. Resolves to the function that closes the microphone. */
export async function openMicrophone(context, onFrame, onLost) {
  await context.audioWorklet.addModule(new URL("capture.js", import.meta.url));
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
  stream.getAudioTracks()[0].onended = onLost;
  // Opening the microphone can suspend the context on iOS.
  context.resume();
  return () => {
    source.disconnect();
    release();
    stream.getTracks().forEach((track) => track.stop());
  };
}
