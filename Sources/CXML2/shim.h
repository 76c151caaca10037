#include <libxml/HTMLparser.h>
#include <libxml/entities.h>
#include <libxml/parser.h>
#include <libxml/parserInternals.h>

// xmlFree is a global variable, which Swift 6 refuses to read.
static inline void tutti_xml_free(void *memory) { xmlFree(memory); }
