// Package summarizer has a small language model read every sample of a
// recording and answer a question about it.
//
// Small models contradict the data in most of what they write about a series,
// repeat themselves and sometimes never stop. So the model only chooses what to
// say, as claims, and each is evaluated and worded here. Sentences of its own
// are passed on as opinions or as unchecked, unless all that they assert could
// be held against the samples.
//
// Model calls cost money, so each is made once: see [Claims].
package summarizer
