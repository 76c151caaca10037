// Thousands of simulated listeners, of Tutti or of a Snapcast server, on loopback. Each says hello,
// probes the clock every 2 s, reads everything, and checks that its audio came before it was due.
// Those of an Icecast server only read.
// rig/crowd.py drives it with one command a line.
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <errno.h>
#include <math.h>
#include <netinet/tcp.h>
#include <openssl/ssl.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

enum { MOST_LISTENERS = 32768, MOST_PROBES = 1 << 22, TEXT = 1, BINARY = 2, PING = 9, PONG = 10 };
enum { SNAP_HEADER = 26, SNAP_CHUNK = 2, SNAP_TIME = 4, SNAP_HELLO = 5 };
static const double PROBE_INTERVAL = 2, SNAP_BUFFER = 1, PLAYER_BUFFER = 2, PACKET = 0.02;
// For this long after a join or a splice, play is not yet steady.
static const double SETTLING = 2;

typedef struct {
  int descriptor;
  SSL *tls;
  enum { GONE, CONNECTING, UPGRADING, OPEN } phase;
  char path[64], key[32], token[32];
  // The start of the message being read. The rest of it is only counted.
  unsigned char head[768];
  size_t kept, read;
  uint32_t epoch;
  double joined, epoch_arrived, audio_end, probed;
} Listener;

static Listener listeners[MOST_LISTENERS];
static int count, port, poller;
static bool is_snapcast, is_icecast;
static SSL_CTX *tls_context;
static double clock_offset, round_trips[MOST_PROBES], transits[MOST_PROBES];
static struct {
  long messages, late, late_settling, breaks, bytes, closed, applied, refused, probes;
  double least_lead, slowest_join;
} tally = {.least_lead = 1e9};

// Something that each of a run of listeners does in turn, at an even pace.
typedef struct {
  double start, interval;
  int first, count, done;
} Sweep;
static Sweep joining, saying;
static char sentence[120];

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec + time.tv_nsec / 1e9;
}

static void hang_up(Listener *listener) {
  if (listener->phase == GONE) return;
  // A reset leaves no port waiting.
  setsockopt(listener->descriptor, SOL_SOCKET, SO_LINGER, &(struct linger){1, 0},
             sizeof(struct linger));
  SSL_free(listener->tls);
  close(listener->descriptor);
  listener->phase = GONE;
}

static void lose(Listener *listener) {
  tally.closed += listener->phase != GONE;
  hang_up(listener);
}

static void put(Listener *listener, const void *bytes, int length) {
  int written = listener->tls ? SSL_write(listener->tls, bytes, length)
                              : write(listener->descriptor, bytes, length);
  if (written != length) lose(listener);
}

static void put_frame(Listener *listener, int opcode, const void *payload, int length) {
  // A mask of zeros leaves the payload as it is.
  unsigned char frame[256] = {0x80 | opcode, 0x80 | (length < 126 ? length : 126)};
  int start = length < 126 ? 6 : 8;
  if (start == 8) frame[3] = length;
  memcpy(frame + start, payload, length);
  put(listener, frame, start + length);
}

static void put_snapcast(Listener *listener, int type, const void *payload, uint32_t length) {
  unsigned char message[SNAP_HEADER + 256] = {type, 0, 1};
  memcpy(message + 22, &length, 4);
  memcpy(message + SNAP_HEADER, payload, length);
  put(listener, message, SNAP_HEADER + length);
}

static void dial(Listener *listener) {
  int descriptor = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0);
  struct sockaddr_in address = {
      .sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
  setsockopt(descriptor, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
  if (connect(descriptor, (void *)&address, sizeof address) < 0 && errno != EINPROGRESS) {
    perror("cannot connect");
    exit(1);
  }
  listener->descriptor = descriptor;
  listener->phase = CONNECTING;
  listener->kept = listener->read = listener->audio_end = listener->epoch = 0;
  listener->tls = tls_context ? SSL_new(tls_context) : NULL;
  if (listener->tls) SSL_set_fd(listener->tls, descriptor);
  epoll_ctl(poller, EPOLL_CTL_ADD, descriptor, &(struct epoll_event){EPOLLOUT, {listener}});
}

static void greet(Listener *listener) {
  epoll_ctl(poller, EPOLL_CTL_MOD, listener->descriptor,
            &(struct epoll_event){EPOLLIN, {listener}});
  int result = listener->tls ? SSL_connect(listener->tls) : 1;
  if (result != 1) {
    if (SSL_get_error(listener->tls, result) != SSL_ERROR_WANT_READ) lose(listener);
    return;
  }
  char text[256];
  listener->phase = is_snapcast || is_icecast ? OPEN : UPGRADING;
  if (is_icecast) return put(listener, text, sprintf(text, "GET /station HTTP/1.0\r\n\r\n"));
  if (is_snapcast) {
    uint32_t length = sprintf(
        text + 4,
        "{\"ID\":\"%td\",\"MAC\":\"\",\"HostName\":\"load\",\"Version\":\"0.26.0\",\"OS\":\"\","
        "\"Arch\":\"\",\"ClientName\":\"load\",\"Instance\":1,\"SnapStreamProtocolVersion\":2}",
        listener - listeners);
    memcpy(text, &length, 4);
    put_snapcast(listener, SNAP_HELLO, text, length + 4);
    return;
  }
  put(listener, text,
      sprintf(text,
              "GET %s/socket HTTP/1.1\r\nHost: load\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
              "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n\r\n",
              listener->path));
}

static void probe(Listener *listener) {
  char text[64] = {0};
  if (is_icecast) return;
  listener->probed = now();
  if (is_snapcast) put_snapcast(listener, SNAP_TIME, text, 8);
  else put_frame(listener, TEXT, text, sprintf(text, "{\"type\":\"time\",\"sent\":%.6f}", now()));
}

// A transit is a round trip without the time for which the server says that it held the probe.
static void note_reply(double sent, double held) {
  if (tally.probes == MOST_PROBES) return;
  round_trips[tally.probes] = now() - sent;
  transits[tally.probes] = round_trips[tally.probes] - held;
  tally.probes++;
}

static void note_audio(Listener *listener, uint32_t epoch, double due, double end) {
  double arrived = now(), lead = due - clock_offset - arrived;
  if (!listener->audio_end) tally.slowest_join = fmax(tally.slowest_join, arrived - listener->joined);
  if (!listener->audio_end || epoch != listener->epoch) listener->epoch_arrived = arrived;
  bool is_steady = arrived - listener->epoch_arrived > SETTLING;
  if (is_steady) tally.least_lead = fmin(tally.least_lead, lead);
  *(is_steady ? &tally.late : &tally.late_settling) += lead < 0;
  tally.messages++;
  listener->epoch = epoch;
  listener->audio_end = end;
}

static double snapcast_time(const unsigned char *bytes) {
  int32_t parts[2];
  memcpy(parts, bytes, 8);
  return parts[0] + parts[1] / 1e6;
}

static void take_snapcast(Listener *listener) {
  unsigned char *head = listener->head;
  if (head[0] == SNAP_TIME) note_reply(listener->probed, 0);
  // The message that came quickest gives the server's clock.
  double offset = snapcast_time(head + 6) - now();
  if (head[0] == SNAP_TIME && (!clock_offset || offset > clock_offset)) clock_offset = offset;
  double due = snapcast_time(head + SNAP_HEADER) + SNAP_BUFFER;
  if (head[0] == SNAP_CHUNK) note_audio(listener, 0, due, due + PACKET);
}

static void take_frame(Listener *listener, size_t start) {
  char *payload = (char *)listener->head + start, *token;
  int opcode = listener->head[0] & 15;
  double sent, received, replied;
  if (opcode == BINARY) {
    struct { uint32_t kind, epoch; double start, position; uint32_t entry; uint16_t skip, packets; } audio;
    memcpy(&audio, payload, sizeof audio);
    tally.breaks += listener->audio_end && audio.epoch == listener->epoch &&
                    fabs(audio.start - listener->audio_end) > 1e-6;
    note_audio(listener, audio.epoch, audio.start + audio.skip / 48000.0,
               audio.start + audio.packets * PACKET);
  } else if (opcode == PING) {
    put_frame(listener, PONG, payload, listener->kept - start);
  } else if (sscanf(payload, "{\"type\":\"time\",\"sent\":%lf,\"received\":%lf,\"replied\":%lf",
                    &sent, &received, &replied) == 3) {
    note_reply(sent, replied - received);
  } else if (strstr(payload, "{\"type\":\"result\"") == payload) {
    *(strstr(payload, "\"applied\"") ? &tally.applied : &tally.refused) += 1;
  } else if (!listener->token[0] && (token = strstr(payload, "\"token\":\""))) {
    sscanf(token + 9, "%31[^\"]", listener->token);
  }
}

// The size of the message being read as far as it is known yet, and of its header.
static size_t message_size(const Listener *listener, size_t *header) {
  const unsigned char *head = listener->head;
  *header = is_snapcast ? SNAP_HEADER : listener->read < 2 || head[1] < 126 ? 2 : head[1] == 126 ? 4 : 10;
  if (listener->read < *header) return *header;
  size_t length = 0;
  if (is_snapcast) memcpy(&length, head + 22, 4);
  else if (*header == 2) length = head[1];
  else for (size_t index = 2; index < *header; index++) length = length << 8 | head[index];
  return *header + length;
}

static void take(Listener *listener, unsigned char *bytes, size_t length) {
  if (is_icecast) return note_audio(listener, 0, now() + PLAYER_BUFFER, now() + PLAYER_BUFFER);
  if (listener->phase == UPGRADING) {
    char hello[200];
    if (memcmp(bytes, "HTTP/1.1 101", 12)) return lose(listener);
    listener->phase = OPEN;
    return put_frame(listener, TEXT, hello,
                     sprintf(hello, "{\"type\":\"hello\",\"protocol\":1,\"key\":\"%s\",\"token\":\"%s\","
                             "\"codecs\":[\"opus\"]}", listener->key, listener->token));
  }
  while (length > 0 && listener->phase == OPEN) {
    size_t header, part = fmin(length, message_size(listener, &header) - listener->read);
    size_t kept = fmin(part, sizeof listener->head - 1 - listener->kept);
    memcpy(listener->head + listener->kept, bytes, kept);
    listener->kept += kept, listener->read += part, bytes += part, length -= part;
    if (listener->read < message_size(listener, &header)) continue;
    listener->head[listener->kept] = 0;
    if (is_snapcast) take_snapcast(listener);
    else take_frame(listener, header);
    listener->kept = listener->read = 0;
  }
}

static void receive(Listener *listener) {
  static unsigned char buffer[1 << 17];
  do {
    int length = listener->tls ? SSL_read(listener->tls, buffer, sizeof buffer)
                               : read(listener->descriptor, buffer, sizeof buffer);
    if (length <= 0) {
      bool must_wait = listener->tls ? SSL_get_error(listener->tls, length) == SSL_ERROR_WANT_READ
                                     : length < 0 && errno == EAGAIN;
      if (!must_wait) lose(listener);
      return;
    }
    tally.bytes += length;
    take(listener, buffer, length);
  } while (listener->phase != GONE && listener->tls && SSL_has_pending(listener->tls));
}

static int compare(const void *left, const void *right) {
  return (*(double *)left > *(double *)right) - (*(double *)left < *(double *)right);
}

static void report(void) {
  int fed = 0, current = 0;
  uint32_t epoch = 0;
  double arrived = 0, server_now = now() + clock_offset;
  for (int index = 0; index < count; index++) epoch = fmax(epoch, listeners[index].epoch);
  for (Listener *each = listeners; each < listeners + count; each++) {
    fed += each->phase == OPEN && each->audio_end > server_now;
    current += each->epoch == epoch;
    if (each->epoch == epoch) arrived = fmax(arrived, each->epoch_arrived);
  }
  qsort(round_trips, tally.probes, sizeof(double), compare);
  qsort(transits, tally.probes, sizeof(double), compare);
  printf("fed %d current %d epoch %u epoch_arrived %f messages %ld late %ld late_settling %ld "
         "breaks %ld bytes %ld closed %ld applied %ld refused %ld least_lead %f slowest_join %f "
         "probes %ld reply_p99 %f transit_p99 %f\n",
         fed, current, epoch, arrived, tally.messages, tally.late, tally.late_settling, tally.breaks,
         tally.bytes, tally.closed, tally.applied, tally.refused, tally.least_lead,
         tally.slowest_join, tally.probes, round_trips[tally.probes * 99 / 100],
         transits[tally.probes * 99 / 100]);
  memset(&tally, 0, sizeof tally);
  tally.least_lead = 1e9;
}

static int next_due(Sweep *sweep) {
  bool is_due = sweep->done < sweep->count && now() >= sweep->start + sweep->done * sweep->interval;
  return is_due ? sweep->first + sweep->done++ : -1;
}

static void obey(const char *command) {
  Listener fresh = {0};
  int first, more;
  double seconds;
  if (sscanf(command, "add %d %63s %31s", &more, fresh.path, fresh.key) == 3) {
    while (more-- > 0 && count < MOST_LISTENERS) listeners[count++] = fresh;
  } else if (sscanf(command, "join %d %d %lf", &first, &more, &seconds) == 3) {
    joining = (Sweep){now(), seconds / more, first, more, 0};
  } else if (sscanf(command, "say %lf %119[^\n]", &seconds, sentence) == 2) {
    saying = (Sweep){now(), seconds / count, 0, count, 0};
  } else if (!strcmp(command, "report\n")) {
    return report();
  }
  puts("");
}

// Arguments: the port; tutti, tls, snapcast or icecast; and the server's clock minus this machine's.
int main(int argument_count, char **arguments) {
  if (argument_count != 4) return 2;
  port = atoi(arguments[1]);
  is_snapcast = !strcmp(arguments[2], "snapcast");
  is_icecast = !strcmp(arguments[2], "icecast");
  if (!strcmp(arguments[2], "tls")) tls_context = SSL_CTX_new(TLS_client_method());
  if (tls_context) SSL_CTX_set_read_ahead(tls_context, 1);
  // As browsers do. OpenSSL's own first choice depends on the system, and can cost ten times as much.
  if (tls_context) SSL_CTX_set1_groups_list(tls_context, "X25519:P-256");
  clock_offset = atof(arguments[3]);
  signal(SIGPIPE, SIG_IGN);
  setlinebuf(stdout);
  struct rlimit files;
  getrlimit(RLIMIT_NOFILE, &files);
  setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max});
  poller = epoll_create1(0);
  epoll_ctl(poller, EPOLL_CTL_ADD, STDIN_FILENO, &(struct epoll_event){EPOLLIN, {NULL}});

  double probes_owed = 0, last = now();
  for (int index, next_probed = 0;;) {
    struct epoll_event events[64];
    int ready = epoll_wait(poller, events, 64, 1);
    for (int event = 0; event < ready; event++) {
      Listener *listener = events[event].data.ptr;
      char command[256];
      if (!listener && !fgets(command, sizeof command, stdin)) return 0;
      if (!listener) obey(command);
      else if (listener->phase == CONNECTING) greet(listener);
      else if (listener->phase != GONE) receive(listener);
    }
    // A few at a time, so that those who are here are still read. Each is timed from its turn.
    for (int turn = 0; turn < 32 && (index = next_due(&joining)) >= 0; turn++) {
      hang_up(&listeners[index]);
      listeners[index].joined = joining.start + (index - joining.first) * joining.interval;
      dial(&listeners[index]);
    }
    while ((index = next_due(&saying)) >= 0)
      if (listeners[index].phase == OPEN)
        put_frame(&listeners[index], TEXT, sentence, strlen(sentence));
    double time = now();
    probes_owed += (time - last) * count / PROBE_INTERVAL;
    for (last = time; probes_owed >= 1; probes_owed--) {
      next_probed = (next_probed + 1) % count;
      if (listeners[next_probed].phase == OPEN) probe(&listeners[next_probed]);
    }
  }
}
