package dev.holdup.dashboards;

import static dev.holdup.testkit.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.Gson;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** One tab of the headless {@code chromium} on the PATH, driven by its DevTools protocol. */
final class Browser implements AutoCloseable, WebSocket.Listener {
  private static final int SHIFT = 8;

  private final BlockingQueue<JsonObject> replies = new LinkedBlockingQueue<>();
  private final List<String> errors = new CopyOnWriteArrayList<>();
  private final List<String> requests = new CopyOnWriteArrayList<>();
  private final StringBuilder message = new StringBuilder();
  private final Process process;
  private WebSocket tab;
  private int calls;

  /** {@code profile} is an empty folder. */
  Browser(Path profile) throws Exception {
    List<String> command =
        new ArrayList<>(
            List.of(
                "chromium",
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--no-proxy-server",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--hide-scrollbars",
                "--remote-debugging-port=0",
                "--user-data-dir=" + profile,
                "about:blank"));
    if (System.getProperty("user.name").equals("root")) {
      command.add("--no-sandbox"); // Chromium does not start as root otherwise.
    }
    process =
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(profile.resolve("output").toFile())
            .start();
    try {
      eventually(Duration.ofMinutes(1), () -> connect(profile));
      for (String domain : List.of("Runtime", "Log", "Network")) {
        call(domain + ".enable", Map.of());
      }
      call("Emulation.setFocusEmulationEnabled", Map.of("enabled", true));
    } catch (Exception | AssertionError notStarted) {
      close();
      throw notStarted;
    }
  }

  private void connect(Path profile) throws IOException, InterruptedException {
    List<String> announced = Files.readAllLines(profile.resolve("DevToolsActivePort"));
    assertThat(announced).hasSize(2);
    String opened = new Loopback(Integer.parseInt(announced.get(0))).send("PUT", "/json/new");
    URI address =
        URI.create(
            JsonParser.parseString(opened)
                .getAsJsonObject()
                .get("webSocketDebuggerUrl")
                .getAsString());
    HttpClient client = HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build();
    tab = client.newWebSocketBuilder().buildAsync(address, this).join();
  }

  @Override
  public CompletionStage<?> onText(WebSocket socket, CharSequence part, boolean last) {
    message.append(part);
    if (last) {
      receive(JsonParser.parseString(message.toString()).getAsJsonObject());
      message.setLength(0);
    }
    socket.request(1);
    return null;
  }

  private void receive(JsonObject event) {
    if (event.has("id")) {
      replies.add(event);
      return;
    }
    JsonObject details = event.getAsJsonObject("params");
    switch (event.get("method").getAsString()) {
      case "Log.entryAdded", "Runtime.exceptionThrown", "Runtime.consoleAPICalled" ->
          errors.add(details.toString());
      case "Network.requestWillBeSent" ->
          requests.add(details.getAsJsonObject("request").get("url").getAsString());
      default -> {}
    }
  }

  private JsonObject call(String method, Map<String, ?> parameters) throws InterruptedException {
    tab.sendText(
            new Gson().toJson(Map.of("id", ++calls, "method", method, "params", parameters)), true)
        .join();
    JsonObject reply = replies.poll(1, TimeUnit.MINUTES);
    assertThat(reply != null && reply.has("result")).as("%s gave %s", method, reply).isTrue();
    return reply.getAsJsonObject("result");
  }

  void open(String url) throws InterruptedException {
    call("Page.navigate", Map.of("url", url));
  }

  /** The scheme is {@code light} or {@code dark}. */
  void emulate(int width, int height, String scheme) throws InterruptedException {
    call(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", false));
    call(
        "Emulation.setEmulatedMedia",
        Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", scheme))));
  }

  /** The value of a script, as text. */
  String evaluate(String expression) throws InterruptedException {
    JsonObject result =
        call("Runtime.evaluate", Map.of("expression", "String(" + expression + ")"));
    assertThat(result.get("exceptionDetails")).as(expression).isNull();
    return result.getAsJsonObject("result").get("value").getAsString();
  }

  /** The text of each element that matches and is rendered. */
  List<String> texts(String selector) throws InterruptedException {
    String script =
        "JSON.stringify([...document.querySelectorAll(`%s`)].filter(e => e.checkVisibility()).map(e => e.textContent))";
    return List.of(new Gson().fromJson(evaluate(script.replace("%s", selector)), String[].class));
  }

  /** Presses Tab until an element that matches has the focus, then Enter. */
  void activateByKeyboard(String selector) throws InterruptedException {
    for (int presses = 0;
        !evaluate("document.activeElement.matches(`" + selector + "`)").equals("true");
        presses++) {
      assertThat(presses).as("Tab reaches %s", selector).isLessThan(100);
      press("Tab", 9, "", 0);
    }
    press("Enter", 13, "\r", 0);
  }

  /** Clicks the middle of the first element that matches, after scrolling it into view. */
  void click(String selector) throws InterruptedException {
    String box = "document.querySelector(`" + selector + "`)";
    evaluate(box + ".scrollIntoView({block: 'center'})");
    double x =
        Double.parseDouble(
            evaluate("(b => b.x + b.width / 2)(" + box + ".getBoundingClientRect())"));
    double y =
        Double.parseDouble(
            evaluate("(b => b.y + b.height / 2)(" + box + ".getBoundingClientRect())"));
    for (String type : List.of("mousePressed", "mouseReleased")) {
      call(
          "Input.dispatchMouseEvent",
          Map.of("type", type, "x", x, "y", y, "button", "left", "clickCount", 1));
    }
  }

  /** Whether the top of the first element that matches is inside the window. */
  boolean shows(String selector) throws InterruptedException {
    String top = "document.querySelector(`" + selector + "`)?.getBoundingClientRect().top";
    return evaluate("(top => top >= 0 && top < innerHeight)(" + top + ")").equals("true");
  }

  /** The same, and not under the page's header. */
  boolean showsBelowHeader(String selector) throws InterruptedException {
    String top = "document.querySelector(`" + selector + "`)?.getBoundingClientRect().top";
    return shows(selector)
        && evaluate(top + " >= document.getElementById('top').offsetHeight").equals("true");
  }

  /** Leaves screenshots in target/screenshots, and checks that nothing sticks out sideways. */
  void fitsEveryScreen(String name) throws IOException, InterruptedException {
    for (int width : List.of(360, 1360)) {
      for (String scheme : List.of("dark", "light")) {
        emulate(width, 1000, scheme);
        screenshot(Path.of("target", "screenshots", name + "-" + width + "-" + scheme + ".png"));
        assertThat(evaluate("document.documentElement.scrollWidth"))
            .as("the width of %s", name)
            .isEqualTo(String.valueOf(width));
      }
    }
  }

  void type(String text) throws InterruptedException {
    call("Input.insertText", Map.of("text", text));
  }

  void shiftTab() throws InterruptedException {
    press("Tab", 9, "", SHIFT);
  }

  private void press(String key, int code, String text, int modifiers) throws InterruptedException {
    for (String type : List.of("keyDown", "keyUp")) {
      call(
          "Input.dispatchKeyEvent",
          Map.of(
              "type",
              type,
              "key",
              key,
              "windowsVirtualKeyCode",
              code,
              "text",
              text,
              "modifiers",
              modifiers));
    }
  }

  void screenshot(Path file) throws IOException, InterruptedException {
    Files.createDirectories(file.getParent());
    Files.write(
        file,
        Base64.getDecoder()
            .decode(call("Page.captureScreenshot", Map.of()).get("data").getAsString()));
  }

  /** Everything that reached the console: exceptions, failed loads and breaches of the policy. */
  List<String> errors() {
    return errors;
  }

  List<String> requests() {
    return requests;
  }

  /** Ends its child processes too, which would otherwise go on writing to the profile. */
  @Override
  public void close() {
    List<ProcessHandle> family = new ArrayList<>(process.descendants().toList());
    family.add(0, process.toHandle());
    family.forEach(ProcessHandle::destroyForcibly);
    process.onExit().join();
  }
}
