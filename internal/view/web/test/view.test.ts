// The files share one build of the server and one browser, so they run as one.
import "./host-cases";
import "./stream-cases";
import "./chart-cases";
