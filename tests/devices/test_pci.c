/* Links, slots and addresses, read from made-up trees of /sys and /proc. */
#include <limits.h>
#include <unistd.h>

#include "core/text.h"
#include "devices/nvidia.h"
#include "devices/pci.h"
#include "support/program.h"

#define PORT "pci0000:00/0000:00:01.0"
#define GENERATION_4 "16.0 GT/s PCIe"

enum { INTEL = 0x8086, NVIDIA = 0x10de };

static void write_attribute(const char *function, const char *name, const char *value) {
    char path[PATH_MAX];
    TEXT_SET(path, "sys/devices/%s/%s", function, name);
    write_text(path, value);
}

/* `function` is its path below /sys/devices. */
static void add_function(const char *function, int vendor, const char *speed, const char *width,
                         const char *max_width) {
    short_text id;
    TEXT_SET(id.text, "%#x\n", vendor);
    write_attribute(function, "vendor", id.text);
    write_attribute(function, "current_link_speed", speed);
    write_attribute(function, "max_link_speed", speed);
    write_attribute(function, "current_link_width", width);
    write_attribute(function, "max_link_width", max_width);
    char target[PATH_MAX];
    char link[PATH_MAX];
    write_text("sys/bus/pci/devices/.keep", "");
    TEXT_SET(target, "../../../devices/%s", function);
    TEXT_SET(link, "sys/bus/pci/devices%s", strrchr(function, '/'));
    assert_int_equal(symlink(target, link), 0);
}

static device_info described(const char *address) {
    device_info card = {0};
    TEXT_SET(card.pci, "%s", address);
    pci_describe_link(".", &card);
    pci_describe_slot(".", &card);
    return card;
}

static void the_slot_is_the_port_above_the_card(void **state) {
    add_function(PORT, INTEL, "2.5 GT/s PCIe", "8", "16");
    add_function(PORT "/0000:01:00.0", NVIDIA, GENERATION_4, "8", "16");
    const device_info card = described("0000:01:00.0");
    assert_int_equal(card.pcie_width, 8);
    assert_int_equal(card.pcie_max_generation, 4);
    assert_int_equal(card.pcie_slot_width, 16);
    assert_int_equal(card.pcie_slot_generation, 1);
}

static void laptops_and_virtual_machines_have_no_known_slot(void **state) {
    add_function(PORT, INTEL, GENERATION_4, "8", "16");
    add_function(PORT "/0000:01:00.0", NVIDIA, GENERATION_4, "8", "16");
    write_text("proc/cpuinfo", "flags\t\t: fpu sse2\n");
    write_text("sys/class/dmi/id/chassis_type", "10\n");
    assert_int_equal(described("0000:01:00.0").pcie_slot_width, 0);
    write_text("sys/class/dmi/id/chassis_type", "3\n");
    assert_int_equal(described("0000:01:00.0").pcie_slot_width, 16);
    write_text("proc/cpuinfo", "flags\t\t: fpu hypervisor sse2\n");
    assert_int_equal(described("0000:01:00.0").pcie_slot_width, 0);
}

static void a_card_on_the_root_bus_has_no_known_slot(void **state) {
    add_function("pci0000:00/0000:00:1e.0", NVIDIA, GENERATION_4, "8", "16");
    assert_int_equal(described("0000:00:1e.0").pcie_width, 8);
    assert_int_equal(described("0000:00:1e.0").pcie_slot_width, 0);
}

static void the_link_inside_a_card_is_passed_over(void **state) {
    add_function(PORT, INTEL, GENERATION_4, "4", "4");
    add_function(PORT "/0000:01:00.0", PCI_VENDOR_AMD, GENERATION_4, "4", "8");
    add_function(PORT "/0000:01:00.0/0000:02:00.0", PCI_VENDOR_AMD, GENERATION_4, "16", "16");
    add_function(PORT "/0000:01:00.0/0000:02:00.0/0000:03:00.0", PCI_VENDOR_AMD, GENERATION_4, "16",
                 "16");
    const device_info card = described("0000:03:00.0");
    assert_int_equal(card.pcie_width, 4);
    assert_int_equal(card.pcie_max_width, 8);
    assert_int_equal(card.pcie_slot_width, 4);
}

static void an_address_gets_its_domain_unless_that_is_ambiguous(void **state) {
    const pci_location location = {0xC3, 0, 0};
    device_info card = {0};
    add_function("pci0000:c3/0000:c3:00.0", INTEL, GENERATION_4, "4", "4");
    add_function("pci0001:c3/0001:c3:00.0", PCI_VENDOR_AMD, GENERATION_4, "16", "16");
    pci_complete_address(".", PCI_VENDOR_AMD, location, &card);
    assert_string_equal(card.pci, "0001:c3:00.0");
    add_function("pci0002:c3/0002:c3:00.0", PCI_VENDOR_AMD, GENERATION_4, "16", "16");
    pci_complete_address(".", PCI_VENDOR_AMD, location, &card);
    assert_string_equal(card.pci, "");
}

static void large_cards_are_known_by_the_drivers_list(void **state) {
    assert_false(nvidia_lists_large_cards("."));
    write_text("proc/driver/nvidia/gpus/0000:19:00.0/information",
               "Model: \t\t NVIDIA H100 80GB HBM3\nIRQ:   \t\t 16\n");
    assert_true(nvidia_lists_large_cards("."));
    write_text("proc/driver/nvidia/gpus/0000:3b:00.0/information",
               "Model: \t\t NVIDIA RTX A1000\n");
    assert_false(nvidia_lists_large_cards("."));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        program_test(the_slot_is_the_port_above_the_card),
        program_test(laptops_and_virtual_machines_have_no_known_slot),
        program_test(large_cards_are_known_by_the_drivers_list),
        program_test(a_card_on_the_root_bus_has_no_known_slot),
        program_test(the_link_inside_a_card_is_passed_over),
        program_test(an_address_gets_its_domain_unless_that_is_ambiguous),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
