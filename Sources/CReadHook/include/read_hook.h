#include <stddef.h>
#include <stdint.h>

// libwebsockets has no callback between reading bytes and parsing them. It reads with recv and
// SSL_read, so the program defines those two, and the dynamic linker prefers the program's.

/// Sees the bytes that were just read from a socket, and may change them in place.
typedef void (*tutti_read_hook)(int descriptor, void *bytes, size_t count);

/// Sets the hook for the calling thread. Reads on other threads are left alone.
void tutti_set_read_hook(tutti_read_hook hook);

/// How many nanoseconds ago the bytes of this thread's last read reached the kernel. It is 0 if that
/// read was of another socket, or the socket lacks SO_TIMESTAMPNS.
int64_t tutti_input_age(int descriptor);
