/* Short ways to write BehaviorTree.CPP's files, whose main tree is M. */
#ifndef BTCPP_FILES_H
#define BTCPP_FILES_H

#include "support/imported.h"

#define TREE(id, node) "<BehaviorTree ID='" id "'>" node "</BehaviorTree>"
#define V4_FILE(trees) "<root BTCPP_format='4' main_tree_to_execute='M'>" trees "</root>"
#define V3_FILE(trees) "<root main_tree_to_execute='M'>" trees "</root>"
#define V4(node) V4_FILE(TREE("M", node))
#define V3(node) V3_FILE(TREE("M", node))

#endif
