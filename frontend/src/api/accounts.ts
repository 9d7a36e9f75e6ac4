import type { account, provider } from "../../wailsjs/go/models";

export { AllowVendorVariable, RemoveVendorKey, SaveVendor, TestVendor, Vendors } from "../../wailsjs/go/main/App";

export type Vendor = account.Vendor;
export type VendorSettings = account.VendorSettings;
export type PricedModel = provider.Model;
