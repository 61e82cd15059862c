package programs.servers;

import java.nio.file.Path;

/** A real server together with its clients. The methods are called once each, in this order. */
public interface Workload {
  /** Starts the server, with an empty folder for its data and two free loopback ports to use. */
  void start(Path folder, int port, int secondPort) throws Exception;

  /** Gives the clients' work to the load, which repeats it. */
  void addTo(Load load) throws Exception;

  /**
   * Waits for the work still under way after the load, and leaves the clients connected.
   *
   * @return the number of requests answered, messages consumed or documents found
   */
  long settle() throws Exception;

  /** Shuts down the clients and the server in good order. */
  void stop() throws Exception;
}
