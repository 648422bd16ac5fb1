//! English words, sentence vectors and dependency trees.
